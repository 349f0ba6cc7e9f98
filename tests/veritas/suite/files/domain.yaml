files: {notes/a.txt: "alpha\n", notes/b.txt: "beta\n", app.ini: "port = 80\n"}
