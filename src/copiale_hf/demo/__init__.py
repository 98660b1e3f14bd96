"""The Gradio demo. It shows what the package does, and holds no cipher or reading logic of its own."""
