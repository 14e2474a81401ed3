;; The rest of clojure.string is written in C++.
(ns clojure.string)

(defn blank? "Whether s is nil, empty or only white space." [s] (or (nil? s) (= "" (trim s))))
(defn reverse "s with its characters in reverse order." [s] (join (clojure.core/reverse (subs s 0))))
(defn split-lines "A vector of the lines of s." [s] (split s #"\r?\n"))
(defn trim-newline "s without line breaks at its end." [s] (replace* s #"[\r\n]+\z" "" false))

(defn escape
  "s with each character that is a key of cmap replaced by its value."
  [s cmap]
  (join (map #(or (cmap %) %) s)))

(defn re-quote-replacement
  "s, made to stand for itself as the replacement of a pattern."
  [s]
  (replace* s #"[\\$]" "\\\\$0" true))

(defn capitalize
  "s with its first character in capitals and the rest in small letters."
  [s]
  (let [s (.toString s)
        at (min 1 (count s))]
    (str (upper-case (subs s 0 at)) (lower-case (subs s at)))))

(defn- replacing [s match replacement all]
  (let [s (if (string? s) s (.toString s))]
    (if (char? match)
      (replace* s (str match) (str (cast Character replacement)) all)
      (replace* s match replacement all))))

(defn replace
  "s with every match of a string, character or pattern replaced. For a pattern, the replacement may hold $1 or be a
  function of the match."
  [s match replacement]
  (replacing s match replacement true))

(defn replace-first
  "Like replace, for the first match only."
  [s match replacement]
  (replacing s match replacement false))
