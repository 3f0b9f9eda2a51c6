"""Figures and lists about review."""
