"""Fetal brain video: a frame agent and a video agent, trained together."""
