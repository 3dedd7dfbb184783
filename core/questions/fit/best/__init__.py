"""Which setting of the inputs is best?"""
