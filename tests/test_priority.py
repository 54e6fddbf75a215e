import psutil

from tests.support.tools import wait_for


def test_scans_run_at_a_lower_priority_than_everything_else(server):
    server.variables["DOCSREVIEW_SCAN_NICENESS"] = "19"
    parent = psutil.Process(server.start().process.pid)
    (scanner,) = [each for each in parent.children() if "--queues=scans" in each.cmdline()]
    wait_for(lambda: scanner.nice() == 19, "the worker to give way")
    assert {each.nice() for each in parent.children() if each != scanner} == {parent.nice()}
