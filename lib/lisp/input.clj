;; Reading lines and forms. A reader is a function that gives its next line with the line break, or
;; nil, and a buffer of text that has been taken from it but not yet used.

(def ^:private LineReader (make-class "java.io.Reader" [Closeable] []))

(defn- line-reader [next-line]
  (let [buffer (volatile! nil)]
    (reify* LineReader {:takeLine (fn [_] (let [held @buffer] (vreset! buffer nil) (or held (next-line))))
                        :putBack (fn [_ text] (vreset! buffer (not-empty text)))
                        :readLine (fn [this] (some-> (.takeLine this) clojure.string/trim-newline))})))

(defn- string-reader [s]
  (let [lines (volatile! (re-seq #"[^\n]*\n|[^\n]+" s))]
    (line-reader #(let [line (first @lines)] (vswap! lines rest) line))))

(def ^:dynamic *in* "Where read-line and read get their text. Only warrant run has a standard input to give."
  (line-reader #(effect "input/line" {})))

(defn line-seq
  "A lazy sequence of a reader's lines."
  [reader]
  (when-let [line (.readLine reader)] (cons line (lazy-seq (line-seq reader)))))

(defn read-line "The next line of *in*, or nil at its end." [] (.readLine *in*))

(defmacro with-in-str
  "Evaluates body with *in* reading from the string."
  [s & body]
  `(binding [*in* (string-reader ~s)] ~@body))

(defn- read-with [read-string options reader]
  (loop [text ""]
    (let [line (.takeLine reader)
          text (str text line)]
      (if-let [end (if line (end-of-form text) (count text))]
        (do (.putBack reader (subs text end))
            (read-string options (subs text 0 end)))
        (recur text)))))

(defn read
  "The next form of a reader, or of *in*. The option :eof gives a value for its end."
  ([] (read *in*))
  ([reader] (read {} reader))
  ([options reader] (read-with read-string options reader))
  ([reader eof-error? eof-value] (read (if eof-error? {} {:eof eof-value}) reader)))

(defn slurp
  "The text of a file, or the rest of a reader. Unlike file/read, throws on failure."
  [source & options]
  (if (instance? LineReader source)
    (apply str (take-while some? (repeatedly #(.takeLine source))))
    (effect "file/read" {:path (str source)})))

(ns clojure.edn)

(defn read
  "The next EDN value of a reader, or of *in*. Takes the options of read-string."
  ([] (read *in*))
  ([reader] (read {} reader))
  ([options reader] (read-with read-string options reader)))

(ns clojure.java.io)

(defn file "The parts joined into a path, as a string." [& parts] (str/join "/" parts))

(defn reader
  "A reader of a file's text, for line-seq."
  [source & options]
  (if (instance? LineReader source) source (string-reader (slurp source))))

(defn make-parents "true: writing a file makes its folders." [& parts] true)

(defn delete-file
  "Deletes a file. Throws on failure, unless silently is true."
  [path & [silently]] (if silently (true? (file/delete path)) (effect "file/delete" {:path path})))
