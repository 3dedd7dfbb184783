"""Why is it up or down, and which periods were odd?"""
