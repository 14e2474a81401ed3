import unittest

from cart import total


class Cart(unittest.TestCase):
    def test_takes_the_discount_off(self) -> None:
        self.assertEqual(total([310, 145], discount=55), 400)
