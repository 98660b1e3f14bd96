"""The page: its three tabs, and its look."""

import gradio as gr
import numpy as np

from ..files import read_text
from . import encipher, glyphs, limits
from .panels import STATIC, panel, render
from .read import tab as read_tab
from .solve import tab as solve_tab

TABS = {"Read": read_tab.build, "Break a cipher": solve_tab.build, "Encipher": encipher.build}


def build_page() -> gr.Blocks:
    with gr.Blocks(title="Copiale", analytics_enabled=False, delete_cache=(60, limits.INBOX_SECONDS)) as page:
        panel(
            "masthead", render("masthead", title=glyphs.generator().key.encipher("copiale", np.random.default_rng(4)))
        )
        for label, build in TABS.items():
            with gr.Tab(label):
                build()
        panel("colophon", render("colophon"))
    return page.queue(api_open=False, max_size=limits.WAITING, default_concurrency_limit=2)


def theme() -> gr.themes.Base:
    """The colours are those of the stylesheet. The fonts are served by Gradio itself."""
    colours = {
        "body_background_fill": "var(--page)",
        "background_fill_primary": "var(--card)",
        "background_fill_secondary": "var(--page)",
        "block_background_fill": "var(--card)",
        "border_color_primary": "var(--rule)",
        "border_color_accent": "var(--accent)",
        "body_text_color": "var(--text)",
        "body_text_color_subdued": "var(--muted)",
        "block_title_text_color": "var(--muted)",
        "block_label_text_color": "var(--muted)",
        "input_background_fill": "var(--page)",
        "input_placeholder_color": "var(--muted)",
        "slider_color": "var(--accent)",
        "checkbox_background_color_selected": "var(--accent)",
        "checkbox_border_color_selected": "var(--accent)",
        "button_primary_background_fill": "var(--accent)",
        "button_primary_background_fill_hover": "var(--accent-strong)",
        "button_primary_border_color": "var(--accent)",
        "button_primary_border_color_hover": "var(--accent-strong)",
        "button_primary_text_color": "var(--on-accent)",
        "button_primary_text_color_hover": "var(--on-accent)",
        "button_secondary_background_fill": "var(--card)",
        "button_secondary_background_fill_hover": "var(--wash)",
        "button_secondary_border_color": "var(--rule)",
        "button_secondary_text_color": "var(--text)",
    }
    base = gr.themes.Base(
        primary_hue="orange",
        neutral_hue="stone",
        text_size="lg",
        # Gradio's copy of the semibold weight lacks most letters.
        font=[gr.themes.LocalFont("IBM Plex Sans", weights=(400, 700)), "system-ui", "sans-serif"],
    )
    dark = {f"{name}_dark": colour for name, colour in colours.items()}
    return base.set(**colours, **dark, color_accent="var(--accent)", button_border_width="1px", block_radius="10px")


def head() -> str:
    """Given as `css`, Gradio would rewrite the rules."""
    sheets = [read_text(sheet) for sheet in sorted(STATIC.glob("*.css"))]
    return f"<style>{''.join(sheets)}{glyphs.stylesheet()}</style>"
