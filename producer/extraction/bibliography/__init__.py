"""Formats that give references as fields."""
