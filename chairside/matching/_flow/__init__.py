"""The exact optimum of a dense network, found by solving sparse ones until no left-out pair would help."""
