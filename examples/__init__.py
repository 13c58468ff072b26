"""Short lessons. Run one with: python3 -m examples.house_prices"""
