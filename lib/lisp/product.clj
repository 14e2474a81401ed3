;; Files, git and the rest of warrant. Each of these is a request to the broker.
(ns file)

(defn- attempt [operation arguments]
  (let [answer (perform operation arguments)]
    (if (:error answer) (merge answer (select-keys arguments [:path])) (:ok answer))))

(defn read "The text of a file, or a map with :error, :type and :path." [path] (attempt "file/read" {:path path}))

(defn write
  "Creates or replaces a file, with any missing folders. Gives true, or an error map."
  [path text]
  (attempt "file/write" {:path path :text text}))

(defn append
  "Adds text to the end of a file. Gives true, or an error map."
  [path text]
  (attempt "file/append" {:path path :text text}))

(defn ls
  "A sorted vector of the names in a folder, or an error map."
  ([] (ls "."))
  ([dir] (attempt "file/ls" {:path dir})))

(defn delete
  "Deletes a file or an empty folder. Gives true, or an error map."
  [path]
  (attempt "file/delete" {:path path}))

(defn move
  "Moves a file or folder, never over another. Gives true, or an error map."
  [from to]
  (attempt "file/move" {:path from :to to}))

(defn exists?
  "Whether there is a file or folder at the path. Throws if asking is denied."
  [path]
  (effect "file/exists?" {:path path}))

(ns git)

(defn status
  "A map of :branch, :clean, and the paths that are :modified, :untracked and :staged; or an error map."
  []
  (file/attempt "git/status" {}))

(defn diff
  "The changes since the last commit, new files included, as one string; only those of the paths if any are given."
  [& paths]
  (file/attempt "git/diff" {:paths (flatten paths)}))

(defn log
  "A vector of the last n (10) commits, newest first, each as its short id and subject."
  ([] (log 10))
  ([n] (file/attempt "git/log" {:count n})))

(defn- outcome [answer] (if (:error answer) (assoc answer :success false) answer))

(defn commit
  "Stages all changes, or only the paths, and commits. Gives :success and :sha, or :success false and :error."
  [message & paths]
  (merge {:sha nil} (outcome (file/attempt "git/commit" {:message message :paths (flatten paths)}))))

(defn push
  "Pushes the current branch, to its upstream or else to origin. Gives :success and :output."
  []
  (let [answer (outcome (file/attempt "git/push" {}))]
    (merge {:output (:error answer)} answer)))

(ns tool)

(defn list
  "The tools that this session may call, each with its :name, :description and :input_schema."
  []
  (effect "tool/list" {}))

(defn call
  "Calls one of warrant's tools by name with a map of arguments, and gives its result. Throws if it is refused."
  ([name] (call name {}))
  ([name arguments] (effect "tool/call" {:name name :arguments arguments})))

(ns knowledge)

(defn load
  "Adds a source of facts, written as for -k: [NAME=]SOURCE. Refused inside an episode."
  [source]
  (effect "knowledge/load" {:source source}))

(defn lookup "The facts and relation names that are known about a thing." [query] (tool/call "lookup" {:query query}))

(ns claim)

(defn verify
  "The verdict on a claim in English, or on a vector of [subject relation value] triples: a map with :status, :reason,
  :parts and more."
  [claim]
  (tool/call "check_claim" (if (string? claim) {:claim claim} {:triples claim})))

(defn verified? "Whether the claim is verified." [claim] (= "verified" (:status (verify claim))))

(ns tardy)

(defn agents
  "The agents of the loaded program, each with its :name, :type and :trust."
  []
  (:agents (tool/call "list_agents")))

(defn load
  "Loads a .tardy program in place of any other, and gives its agents. Refused inside an episode."
  [path]
  (effect "tardy/load" {:path path})
  (agents))

(defn read "An agent's :value, :type, :state and :provenance." [agent] (tool/call "read_agent" {:agent agent}))

(defn submit
  "Submits a claim to a slot and verifies it, giving the verdict."
  [agent claim]
  (tool/call "submit_claim" {:agent agent :claim claim})
  (tool/call "verify_claim" {:agent agent}))

(ns log)

(defn query
  "The newest entries of the record, oldest first. Options: :limit (100), :tool, :status, :episode, :reference, :from
  and :before."
  [& {:as options}]
  (effect "log/query" (or options {})))

(defn entry "One entry of the record, with its :input, :output and :facts." [index] (effect "log/entry" {:index index}))
