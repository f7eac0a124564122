"""The web application. Private: programs use the library, the command line or the REST API."""
