"""The entry point of the Space, which sets the address in GRADIO_SERVER_NAME and GRADIO_SERVER_PORT."""

from copiale_hf.demo.serving import serve

if __name__ == "__main__":
    serve()
