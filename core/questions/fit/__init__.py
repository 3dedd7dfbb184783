"""What predicts this column, and along what curve?"""
