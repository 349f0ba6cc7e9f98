git:
  - {message: Start, files: {a.txt: "one\n", src/b.txt: "two\n"}, tag: v1}
  - {message: Add c, branch: feature/c, files: {c.txt: "three\n"}}
  - {message: Change a, files: {a.txt: "uno\n"}}
files: {src/b.txt: "dos\n"}
