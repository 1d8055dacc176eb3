"""Short guided lessons."""

import streamlit as st

from lessons import bar, files
from state import address, served, session
from subsplit import DataError
from subsplit.locations import shipped
from widgets import answers
from widgets.controls import choice, setter
from widgets.text import plain
from work import studies

NOTEBOOK = shipped("docs") / "homework.ipynb"

in_progress = session.settings().lesson
needs_file = in_progress == files.OWN and not session.desk().own_lesson
main = st.container()
with st.expander("Write your own lesson", expanded=needs_file):
    st.markdown(
        "Download a lesson above, edit it in any text editor, and open it here. To make a "
        "scene, set it up and copy the address. To list it for the whole room, put the file in "
        "the folder of `subsplit --data`."
    )
    if bar.uploader("Your lesson"):
        session.change(listed=files.OWN)
        address.keep_in_step()

lessons = bar.available()
titles = {name: plain(lesson.title) for name, lesson in lessons.items()}
for name in lessons:
    if name.startswith(served.FILE):
        titles[name] = f"On this server: {titles[name]}"
if files.OWN in titles:
    titles[files.OWN] = f"Yours: {titles[files.OWN]}"
name = next(each for each in (session.settings().listed, in_progress, *titles) if each in titles)

with main:
    detail = "Each step sets a scene, and gives you a question to put to the room."
    answers.opening(f"{len(lessons)} lessons of about five minutes each.", detail)
    if needs_file:
        st.info(f"{bar.ASK_FOR_FILE} Open the file again, below.")
    for link_name, found in files.in_folder().items():
        if isinstance(found, DataError):
            st.warning(plain(f"“{link_name.removeprefix(served.FILE)}” is left out. {found}"))
    choose = setter("listed")
    choice(st.segmented_control, "Lesson", titles, name, choose, label_visibility="collapsed")
    lesson = lessons[name]
    if faults := files.mistakes(lesson):
        bullets = [f"- {plain(fault)}" for fault in faults]
        st.warning("\n".join(["This lesson runs, but not as it is written.", *bullets]))

    slots = []
    for number in range(1, len(lesson.steps) + 1):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            slots.append(st.container(width="stretch"))
            if number == 1:
                bar.to_step("Start", name, number, "primary")
            else:
                bar.to_step(f"Show step {number}", name, number)
    file_name = name.removeprefix(served.FILE) if name.startswith(served.FILE) else f"{name}.toml"
    downloads = st.container(horizontal=True)
    downloads.download_button("Download this lesson", lesson.source, file_name, on_click="ignore")
    homework = "Download the homework notebook"
    downloads.download_button(homework, NOTEBOOK.read_bytes(), NOTEBOOK.name, on_click="ignore")

    for number, step in enumerate(lesson.steps, 1):
        scene = step.settings
        with slots[number - 1]:
            label = f"Working out step {number}"
            try:
                say, ask = bar.worded(step, studies.of_sample(scene), scene.shown_repeat, label)
            except DataError as error:
                st.warning(plain(error), icon=":material/link_off:")
                continue
            st.markdown(f"{plain(say)}  \n**{plain(ask)}**" if ask else plain(say))
