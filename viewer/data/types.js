// The types of the JSON that src/present/page/ writes. Times are in microseconds; -1 stands for no id.

/**
 * @typedef {object} PageFile
 * @property {string} path
 * @property {string} label
 * @property {{firstLine: number, block: string}[] | null} source Its text, in pieces of whole lines.
 * @property {boolean} fromDisk
 *
 * @typedef {object} PageFunction
 * @property {string} name
 * @property {string} label
 * @property {string} place
 * @property {number} file
 * @property {number} line
 * @property {number} column
 * @property {string} kind
 * @property {number} category
 * @property {number} nameRank Of two functions with equal weights, the one with the lower rank comes first.
 * @property {true} [isScripted] It is JavaScript or Wasm, and so owns the native code and GC above it.
 * @property {true} [isAnonymous]
 * @property {true} [isSpelled] It is a builtin whose label is its name in JavaScript.
 * @property {true} [explainsNothing] It must not be named as what a hot function is "mostly in".
 *
 * @typedef {Pick<PageFunction, 'name' | 'label' | 'place' | 'file' | 'category' | 'isAnonymous'>} Group
 *   A row of the table: a function, a file or a package.
 *
 * @typedef {object} Rules The constants of src/analysis/, whose headers explain them.
 * @property {Record<string, number>} categories The id of each category, by its name.
 * @property {number} majorityShare
 * @property {number} outstandingShare
 * @property {number} alwaysShown
 * @property {number} smallestFindingShare
 * @property {number} smallestLineShare
 * @property {number} largeUnplacedShare
 * @property {number} tellingShare
 * @property {number} minStall
 * @property {number} mostSilentTenths
 * @property {number} notableSilentTenths
 * @property {number} waitingShare
 * @property {number} saturatedPoolTime
 * @property {boolean} keepsSilentStalls Whether a stall without samples is listed. It is not if the page is filtered.
 *
 * @typedef {object} Measure What the profile's amounts measure.
 * @property {string} name
 * @property {'micros' | 'bytes' | 'count'} unit
 * @property {string} timeName What a total of time is called, which is usually "busy".
 *
 * @typedef {object} PageThread
 * @property {number} id The number that --thread takes.
 * @property {string} name
 * @property {number} process Its process's id, or 0.
 * @property {boolean} isMain
 * @property {boolean} hasCommonClock
 * @property {{profiles: number, idle: number, unsampled: number, logging: number}} [merged] Set for a merged profile.
 * @property {number} start
 * @property {number} end
 *
 * @typedef {object} PageProcess The CPU time that a process had used, by each of the moments in `time`.
 * @property {number[]} threads
 * @property {number} start Only the time from here to `end` counts.
 * @property {number} end
 * @property {number} run
 * @property {number} processesInRun
 * @property {number} otherCpu That of the run's other programs. It counts only for the whole of a run.
 * @property {boolean} knowsPool
 * @property {number[]} time
 * @property {number[]} total
 * @property {number[]} pool
 * @property {number[]} helpers
 * @property {number[]} sampler
 * @property {{start: number, end: number, threads: number}[]} fullPool When all threads of its pool were working.
 *
 * @typedef {object} Stall
 * @property {number} thread
 * @property {number} start
 * @property {number} duration
 * @property {number} firstTick Its samples are those from this time to its end.
 * @property {number} gc
 * @property {number} silent The part of it that has no ticks.
 * @property {boolean} lacksSamples The page's filter dropped some of its samples.
 * @property {boolean} isWait It is spent mostly in Atomics.wait.
 * @property {number} ownShare The share of it that is the own time of the last function on its stack.
 * @property {string[]} remarks Such as "start-up".
 * @property {string[]} remarksIfWait They replace `remarks` if `isWait` holds.
 * @property {number[]} stack Its heaviest stack, outermost function first. The last function has the most own time.
 *   It is empty if the page cannot tell.
 *
 * @typedef {object} DeoptSite The deoptimisations that have one place, kind and reason.
 * @property {string} label
 * @property {number} fn The function, if it was sampled.
 * @property {number} file
 * @property {number} line
 * @property {string} kind
 * @property {string} reason
 * @property {number} category
 * @property {boolean} isHarmless It is only a step on the way to faster code.
 * @property {number} smallestShare The summary leaves the site out if its function has less own time than this.
 * @property {{thread: number, time: number, isRepeat: boolean}[]} occurrences Thread by thread, in order of time.
 *   `isRepeat` says whether one counts as a repeat of the one before it.
 *
 * @typedef {object} Bytecode
 * @property {string[]} opcodes
 * @property {string[]} tiers
 * @property {{fn: number, hasListing: boolean, rows: [offset: number, line: number, text: string][]}[]} blocks
 *
 * @typedef {{text: string, isDim?: true, file?: number, line?: number}} ReportCell
 *
 * @typedef {object} ReportBlock A heading, a sentence or a table of a command's result.
 * @property {string} title
 * @property {string} text For a table, its legend.
 * @property {boolean} [isWarning]
 * @property {{title: string, isNumber: boolean}[]} [columns]
 * @property {ReportCell[][]} [rows]
 *
 * @typedef {object} Reports They are about all that the page holds, whatever is selected in it.
 * @property {ReportBlock[]} lead The app's lines that cause the most time.
 * @property {ReportBlock[]} findings The summary's sections on routes, the pool, memory and start-up.
 * @property {ReportBlock[]} [pool] The lines that give work to the thread pool.
 * @property {ReportBlock[]} [waits] The lines at which requests wait.
 * @property {ReportBlock[]} [growth] Whether the heap keeps growing.
 * @property {ReportBlock[]} [imports]
 *
 * @typedef {'times' | 'stalls' | 'deopts' | 'lines' | 'routes' | 'bytecode'} Topic
 *
 * @typedef {object} Facts All that is known of one profile, besides its columns.
 * @property {string} title
 * @property {Measure} measure
 * @property {string[]} engines
 * @property {boolean} hasTimes
 * @property {number} start
 * @property {number} end
 * @property {PageFile[]} files File 0 has no path, and stands for no file.
 * @property {PageFunction[]} functions
 * @property {number} hiddenFunction The marker for a stack whose frames are all hidden.
 * @property {number} outsideAppFunction The same, when only the app's frames are shown.
 * @property {number} unsampledFunction The marker for a stall whose cause is unknown.
 * @property {Record<string, {rows: Group[], ofFunction: number[]}>} groups By "file" and by "package".
 * @property {Rules} rules
 * @property {PageThread[]} threads In order of id.
 * @property {PageProcess[]} processes Those whose CPU time was recorded.
 * @property {string[] | null} routes Null if no requests were recorded.
 * @property {Partial<Record<Topic, string[]>>} caveats What the commands say about how far to trust their figures.
 * @property {Stall[]} stalls Longest first.
 * @property {DeoptSite[]} deoptSites In the order that breaks ties.
 * @property {Bytecode | null} bytecode
 * @property {Reports} reports
 * @property {Record<string, number>} columns The number of values in each column, by its name.
 *
 * @typedef {object} Change A function's own time, as the mean of each side's runs.
 * @property {number} before
 * @property {number} after
 * @property {boolean} isNoise
 * @property {Record<string, number>} identity The function's in the runs of each role, or -1 if they lack it.
 *
 * @typedef {Pick<PageFunction, 'name' | 'label' | 'place' | 'kind' | 'category'> & Change} ComparisonRow
 *
 * @typedef {object} Comparison
 * @property {number} hidden The categories of frames that it leaves out, with one bit for each.
 * @property {Record<string, number>} runs How many there are of each role. The page may hold fewer.
 * @property {number} total The larger side's.
 * @property {string} verdict
 * @property {string} title
 * @property {string[]} evidence
 * @property {ComparisonRow[]} rows Largest change first.
 *
 * @typedef {object} Page
 * @property {{name: string, color: string}[]} categories
 * @property {('main' | 'allocated' | 'live' | 'before' | 'after')[]} roles One for each profile.
 * @property {string} filter The options that chose what the page holds.
 * @property {string[]} notes
 * @property {boolean} withSource
 * @property {Comparison[]} comparisons One for each position of the switches, if the page compares runs.
 */

export {};
