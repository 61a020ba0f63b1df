"""What a server that shows pages to learners decides (spec/course.md)."""

from hornbook_kernel.classroom.course.chat_page import ChatPage, read_chat_page
from hornbook_kernel.classroom.course.entries import clean_code, clean_entry, entry_key, shown_code
from hornbook_kernel.classroom.course.opening import Opening
from hornbook_kernel.classroom.course.outline import Activity, Course, read_course

__all__ = [
    "Activity",
    "ChatPage",
    "Course",
    "Opening",
    "clean_code",
    "clean_entry",
    "entry_key",
    "read_chat_page",
    "read_course",
    "shown_code",
]
