"""The pages of one session."""

from collections.abc import Iterator, Mapping

from labsite.outputs.site.pages import Page, Press
from labsite.render import descriptions, urls
from labsite.render.view import View


def session_pages(
    press: Press, index: int, view: View, exports: Mapping[str, str]
) -> Iterator[Page]:
    """`view` is that of the first, the one with its cards."""
    sessions = press.publication.sessions
    session = sessions[index]
    described = descriptions.of_publication(press.publication.only(session))
    yield press.page(
        urls.session_page(session.id),
        session.title,
        "session.html",
        described,
        view=view,
        session=session,
        earlier=sessions[index - 1] if index else None,
        later=sessions[index + 1] if index + 1 < len(sessions) else None,
        exports=exports,
    )
    others = (
        (any(card.verdict for card in session.cards), urls.threads_page, "Hypotheses", "threads"),
        (session.chat, urls.chat_page, "Chat", "chat"),
        (session.draft, urls.methods_page, "Methods draft", "methods"),
    )
    for exists, path_of, name, template in others:
        if exists:
            title = f"{name} of “{session.title}”"
            yield press.page(
                path_of(session.id), title, f"{template}.html", described, session=session
            )
