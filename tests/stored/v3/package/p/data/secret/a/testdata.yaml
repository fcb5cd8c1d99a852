on_reject: break
grading: custom
grader_flags: 10
range: 0 30
