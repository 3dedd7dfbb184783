"""A visitor without a browser, speaking Streamlit's own protocol over a real connection."""

import asyncio
import time
from typing import Any

import requests
import websockets
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState


class Visitor:
    def __init__(self, url: str) -> None:
        self.url = url
        self.http = requests.Session()
        self.page = self.query = self.session = ""
        self.states: dict[str, WidgetState] = {}
        self.elements: list[tuple[str, Any]] = []
        """The kind and content of everything that the last run drew."""
        self.errors: list[str] = []

    async def __aenter__(self) -> "Visitor":
        for path in ("/", "/_stcore/health"):  # Each sets a cookie.
            await asyncio.to_thread(self.http.get, self.url + path, timeout=60)
        cookies = "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())
        self.socket = await websockets.connect(
            f"{self.url.replace('http', 'ws')}/_stcore/stream",
            additional_headers={"Cookie": cookies},
            max_size=None,
            open_timeout=60,
            ping_interval=None,
        )
        return self

    async def __aexit__(self, *problem: object) -> None:
        await self.socket.close()

    def find(self, kind: str, label: str = "") -> list[Any]:
        return [
            each for found, each in self.elements if found == kind and label in getattr(each, "label", "")
        ]

    async def open(self, page: str, query: str = "") -> float:
        self.page, self.query, self.states = page, query, {}
        return await self._rerun()

    async def change(self, widget: Any, **value: Any) -> float:
        """Give a widget a value, named as a field of `WidgetState`. Returns the seconds of the redraw."""
        self.states[widget.id] = WidgetState(id=widget.id, **value)
        return await self._rerun()

    async def upload(self, name: str, content: bytes) -> float:
        ask = BackMsg(
            file_urls_request={"request_id": name, "file_names": [name], "session_id": self.session}
        )
        await self.socket.send(ask.SerializeToString())
        while not (reply := await self._receive()).HasField("file_urls_response"):
            pass
        urls = reply.file_urls_response.file_urls[0]
        sent = await asyncio.to_thread(
            self.http.put,
            self.url + urls.upload_url,
            files={"file": (name, content)},
            headers={"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"]},
            timeout=120,
        )
        sent.raise_for_status()
        info = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        return await self.change(
            self.find("file_uploader")[0], file_uploader_state_value={"uploaded_file_info": [info]}
        )

    async def _receive(self) -> ForwardMsg:
        return ForwardMsg.FromString(await self.socket.recv())

    async def _rerun(self) -> float:
        states = {"widgets": self.states.values()}
        ask = BackMsg(
            rerun_script={"page_name": self.page, "query_string": self.query, "widget_states": states}
        )
        start = time.perf_counter()
        await self.socket.send(ask.SerializeToString())
        while True:
            message = await self._receive()
            if message.HasField("new_session"):
                self.session, self.elements = message.new_session.initialize.session_id, []
            elif message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            elif kind := message.delta.new_element.WhichOneof("type"):
                element = getattr(message.delta.new_element, kind)
                self.elements.append((kind, element))
                if kind == "exception" or (kind == "alert" and element.format == Alert.ERROR):
                    self.errors.append(f"/{self.page}?{self.query}: {getattr(element, 'body', kind)}")
            elif (
                message.HasField("script_finished")
                and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return time.perf_counter() - start
