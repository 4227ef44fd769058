# A configuration file for nbconvert. It marks what the Markdown parser takes for
# TeX, which the HTML alone would not tell from an escaped dollar sign.
from nbconvert.filters.markdown_mistune import IPythonRenderer


def marked(render):
    return lambda *args, **kwargs: '<span class="slicelab-tex">' + render(*args, **kwargs) + "</span>"


for name in "inline_math", "block_math", "latex_environment":
    setattr(IPythonRenderer, name, marked(getattr(IPythonRenderer, name)))
