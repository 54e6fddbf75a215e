"""Real processes are killed, restarted and stalled, and the work must finish by itself.

This is a package so that the processes that its tests share end with its last test.
"""
