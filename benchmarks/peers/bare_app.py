"""The least that a Streamlit app with pandas and one plotly chart can be. It takes Whycast's `--port N`."""

import sys

import streamlit as st

if st.runtime.exists():
    import pandas as pd
    import plotly.graph_objects as go

    table = pd.DataFrame({"x": [1, 2, 3], "y": [2, 1, 3]})
    st.plotly_chart(go.Figure(go.Scatter(x=table["x"], y=table["y"])))
else:
    from streamlit.web.cli import main

    port = sys.argv[sys.argv.index("--port") + 1]
    main(["run", __file__, f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"])
