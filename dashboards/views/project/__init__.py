"""The project itself: building it, taking work out and in, its domains and its history."""

from dashboards.common import heading, plain, project, tabs
from dashboards.views.project import building, exchange, upkeep


def show() -> None:
    own = project()
    if not own.exists:
        heading(
            "Start a project",
            plain(
                "Upload a corpus, and if you have one a sheet of seed metaphors. Everything "
                f"stays on this computer, in {own.path}"
            ),
        )
        building.show()
        return
    heading("Project", plain(str(own.path)))
    views = {
        "Build": building.show,
        "Export": exchange.export,
        "Import": exchange.take_in,
        "Report": exchange.report,
        "Domains": upkeep.domains,
        "History": upkeep.history,
    }
    views[tabs(*views)]()
