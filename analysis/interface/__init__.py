"""The public names for building an interface on the library, as the dashboard and the commands do, by topic."""
