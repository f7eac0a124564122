"""An invented conference, for trying Chairside out."""

from chairside.demo._conference import generate_conference

__all__ = ["generate_conference"]
