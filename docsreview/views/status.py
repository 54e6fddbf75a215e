"""Queues, processes and failed jobs, for a site admin."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from docsreview.errors import UserError
from docsreview.models import Scan
from docsreview.services import status
from docsreview.views.guards import person, require_site_admin
from docsreview.views.template_tags import counted

PAGE_SIZE = 20


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    require_site_admin(request)
    processes, failures = status.processes(), status.failures()
    live = [each for each, is_alive in processes if is_alive]
    queues = list(status.queues(live))
    context = {
        "queues": queues,
        "processes": processes,
        "is_broker_down": queues[0].messages is None,
        "unserved": [each.name for each in queues if not each.threads],
        "has_scheduler": any(each.role == "scheduler" for each in live),
        "releases": sorted({each.version for each in live}),
        "under_way": status.under_way(),
        "page": Paginator(failures, PAGE_SIZE).get_page(request.GET.get("page")),
        "failed_scan_count": sum(isinstance(each, Scan) for each in failures),
    }
    return render(request, "status.html", context)


@require_POST
def retry(request: HttpRequest, task: str, job_id: int) -> HttpResponse:
    require_site_admin(request)
    if task not in status.KINDS:
        raise Http404
    job = status.failed(status.KINDS[task]).filter(pk=job_id).first()
    if job is None:
        raise UserError("That job has been retried or removed meanwhile. Look at the list again.")
    status.retry(job, person(request))
    messages.success(request, f"The {job.noun} of {job.repository} is queued again.")
    return redirect("status")


@require_POST
def retry_scans(request: HttpRequest) -> HttpResponse:
    require_site_admin(request)
    scans = list(status.failed(Scan).select_related("repository").defer("skipped"))
    for scan in scans:
        status.retry(scan, person(request))
    messages.success(request, f"Queued {counted(len(scans), 'scan')}.")
    return redirect("status")
