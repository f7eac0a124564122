"""Settings, routes and processes of the web application. Private."""
