"""What Whycast keeps of a visitor, and that it can be forgotten."""

import inspect

from starlette.formparsers import MultiPartParser
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.uploaded_file_manager import UploadedFileRec

from core.project import Project
from core.samples import open_sample

from .driver import checked, open_page, widget


def test_forgetting_drops_the_project_and_the_uploads():
    app = open_page("report", open_sample("cars"))
    drop = app.session_state["tab"].drop_uploads
    uploads, (session,) = drop.func.__self__, drop.args
    assert isinstance(uploads, MemoryUploadedFileManager)
    uploads.add_file(session, UploadedFileRec("id", "mine.csv", "text/csv", b"secret"))
    checked(widget(app.button, "Forget the table and all settings").click().run())
    assert app.session_state["project"] == Project()
    assert not uploads.get_files(session, ["id"])


def test_starlette_still_keeps_an_upload_in_memory_up_to_the_size_that_the_server_sets():
    assert "SpooledTemporaryFile(max_size=self.spool_max_size)" in inspect.getsource(MultiPartParser)
