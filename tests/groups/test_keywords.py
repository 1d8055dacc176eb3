import numpy as np
import pandas as pd

from subsplit.groups.keywords import keywords


def of_four_each(texts, parents):
    return keywords(pd.Series(texts).repeat(4), np.arange(len(texts)).repeat(4), np.array(parents))


def test_what_a_whole_class_says_is_no_keyword_of_its_subclasses():
    texts = ["the invoice refund", "the invoice fee", "the parcel"]
    assert of_four_each(texts, [0, 0, 1]) == [["refund"], ["fee"], ["parcel"]]


def test_one_long_text_makes_no_keyword():
    texts = pd.Series(["spam " * 500, "parcel", "parcel", "fee", "fee", "fee"])
    assert keywords(texts, np.arange(6) // 3, np.array([0, 0])) == [["parcel"], ["fee"]]


def test_plurals_and_numbers_are_left_out():
    assert of_four_each(["game games 2024", "größe"], [0, 0]) == [["game"], ["größe"]]


def test_texts_without_words_have_no_keywords():
    assert of_four_each(["", "the 12"], [0, 0]) == [[], []]


def test_vowel_signs_are_part_of_a_word():
    assert of_four_each(["किताब।", "புத்தகம்"], [0, 0]) == [["किताब"], ["புத்தகம்"]]
