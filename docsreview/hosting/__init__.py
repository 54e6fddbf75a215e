"""Running a site: its processes, what they check before they start, its backups and its keys."""
