package web

import (
	"cmp"
	"embed"
	"io/fs"
	"net/http"
	"strings"
)

//go:embed ui
var page embed.FS

// servePage needs no token: the files are the same for everybody.
func (s *server) servePage(w http.ResponseWriter, r *http.Request) error {
	if query := r.URL.Query(); query.Has("token") {
		return s.signIn(w, r, query.Get("token"))
	}
	if r.URL.Path == "/" {
		http.Redirect(w, r, "/ui/", http.StatusSeeOther)
		return nil
	}
	name := "ui/" + cmp.Or(strings.TrimPrefix(r.URL.Path, "/ui/"), "index.html")
	if info, err := fs.Stat(page, name); err != nil || info.IsDir() {
		return notFound.because("the page has no file %s; it starts at /ui/", r.URL.Path)
	}
	http.ServeFileFS(w, r, page, name)
	return nil
}
