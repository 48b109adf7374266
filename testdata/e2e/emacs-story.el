;;; emacs-story.el --- The stock story in Emacs  -*- lexical-binding: t -*-

(require 'eglot)

;; The set-up that docs/editors.md gives.
(add-to-list 'eglot-server-programs '(python-mode . ("jarvis" "lsp")))

(defun story-await (what test)
  (with-timeout (30 (error "Gave up waiting for %s" what))
    (while (not (funcall test))
      (accept-process-output nil 0.01))))

(defun story-offered (title)
  (seq-find (lambda (action) (equal (plist-get action :title) title))
            (eglot-code-actions (point) (point))))

(defun story-choose (text title)
  "On the line that has TEXT, pick the code action TITLE as a user does."
  (goto-char (point-min))
  (search-forward text)
  (story-await title (lambda () (story-offered title)))
  (cl-letf ((last-nonmenu-event ?a) ; a key, or eglot would open a menu for the mouse
            ((symbol-function 'completing-read) (lambda (&rest _) title)))
    (eglot-code-actions (point) (point) nil t)))

(find-file "cart.py")
(apply #'eglot (eglot--guess-contact))
(insert "# jarvis: add the prices up\n")
(story-choose "jarvis:" "Run this instruction")
(story-await "the comment's own hunk, which comes last" (lambda () (goto-char (point-min)) (story-offered "Accept")))
(story-choose "return 0" "Accept all")
(story-await "the landing" (lambda () (string-search "sum(prices)" (buffer-string))))
(save-buffer)
(story-await "the landing's confirmation" (lambda () (story-offered "Undo Jarvis's last landing")))
(princ "PASS\n")
