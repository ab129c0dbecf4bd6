#pragma once

/* A larger body is refused, and a longer text is cut. */
enum { PAGE_BODY_MAX = 32 << 20, PAGE_TEXT_MAX = 24 << 20 };

/* The most pages of one article that a body may hold. */
enum { PAGE_PARTS_MAX = 20 };
