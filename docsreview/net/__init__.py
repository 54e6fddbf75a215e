"""Reaching other hosts."""
