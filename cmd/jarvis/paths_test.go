package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "jarvis/agent/model/modeltest"
	"jarvis/daemon/daemontest"
	. "jarvis/index/testkit"
)

// A whole job, in an editor and the terminal, which both reach the workspace through a link.
func TestAwkwardPaths(t *testing.T) {
	EachShadow(t, func(t *testing.T, sandbox string) {
		const file = "源 码/购物 车.py"
		awkward := filepath.Join("my projects (old), 50% #1", "项目: it's $HOME", strings.Repeat("long ", 30), strings.Repeat("长", 60))
		s := newShell(t, "", Use("shell.exec", Args{"command": `sed s/1/2/ "$PWD"/*/*.py > new.py && cat new.py`}),
			Use("fs.edit", Args{"path": file, "old_string": "return 1", "new_string": "return 3"}), Say("done"))
		target, link := filepath.Join(s.Root, awkward), filepath.Join(s.Home, "a link")
		Write(t, target, file, "def total():\n    return 1\n")
		Commit(t, target)
		Check(t, os.Symlink(target, link))
		s.Root, s.Env = link, append(s.Env, sandbox, "PWD="+link, "JARVIS_APPROVAL_MODE=auto", "HOME="+filepath.Join(s.Home, awkward))

		e := s.editor()
		e.Open(file)
		e.Type(file, 0, 0, "# 未保存\n")
		e.Settle()
		Equal(t, s.status().Root, target)
		Contains(t, s.jarvis("def", "total"), file+":2")
		s.jarvis("run", "change it")
		Equal(t, Read(t, target, "new.py"), "# 未保存\ndef total():\n    return 2\n")
		e.Await("the landing", func(s daemontest.Screen) bool { return strings.Contains(s.Buffers[file], "return 3") })
		s.jarvis("undo")
		Equal(t, e.Buffer(file), "# 未保存\ndef total():\n    return 1\n")
		Equal(t, Git(t, target, "status", "--short"), "")
	})
}

func TestTheCacheMayBeDeletedAtAnyTime(t *testing.T) {
	EachShadow(t, func(t *testing.T, sandbox string) {
		s := newShell(t, "-- a.txt --\non disk\n")
		s.Env = append(s.Env, sandbox)
		for _, word := range []string{"first", "second"} {
			s.Model.Add(Use("fs.write", Args{"path": word, "content": word + "\n"}), Use("shell.exec", Args{"command": "cat a.txt " + word}), Say("done"))
			s.jarvis("run", "look")
			Contains(t, s.Model.Last().Results()[1], "on disk\n"+word)
			Check(t, s.command("chmod", "-R", "u+rwX", filepath.Join(s.Home, ".cache")).Run()) // the overlay's work folder is closed
			Check(t, os.RemoveAll(filepath.Join(s.Home, ".cache")))
		}
	})
}
