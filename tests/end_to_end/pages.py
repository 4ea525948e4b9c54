"""Reading a report in a browser."""


def listed(page):
    return page.texts("#rows tbody tr td:first-child")


def drawn(page):
    return page.texts("#figure [data-protein] title")


def shown(page, cluster):
    """Waits until `cluster` is drawn."""
    page.until(lambda: cluster in page.text("#cluster-title").replace(":", " ").split())


def highlighted(page):
    return page.until(lambda: page.texts("#figure .hit title"))
