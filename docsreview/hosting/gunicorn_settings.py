"""gunicorn reads these names."""

from typing import Any

from docsreview import logs

wsgi_app = "docsreview.wsgi"
threads = 8
control_socket_disable = True
logconfig_dict = logs.configuration()


# Django is set up only in a worker, once it has loaded the application.
def post_worker_init(worker: Any) -> None:
    from docsreview.services import presence

    presence.announce("web", threads)


def worker_exit(server: Any, worker: Any) -> None:
    if worker.booted:
        from docsreview.services import presence

        presence.withdraw([worker.pid])
