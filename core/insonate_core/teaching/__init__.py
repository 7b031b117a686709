"""A virtual scanner, lessons and quizzes. What they show is judged by the same assessment as any scan."""
