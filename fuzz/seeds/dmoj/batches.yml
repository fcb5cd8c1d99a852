interactive: {files: [a.cpp, testlib.h], type: testlib}
test_cases:
- {in: t/01, out: t/01.a, points: 0}
- {points: 30, batched: [{in: t/02}, {in: t/03}]}
- {points: 70, batched: [{in: t/04}], dependencies: [1]}
