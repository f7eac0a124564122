"""Affinities in the web application: computing, choosing and explaining them."""
