"""The `copiale` command: one small module a command."""
