// The shapes of the recording. explain/ writes them; values, frames, objects, types and pages
// are those of runtime/inspect/inspect.h.

/**
 * @typedef {object} Value
 * @property {string} name
 * @property {string} [type]
 * @property {number} [address] absent for a static that no compiled code has named
 * @property {number} size
 * @property {"primitive" | "reference" | "pointer" | "struct"} kind
 * @property {string} text
 * @property {string} [bytes] in hex, lowest address first
 * @property {number} [target]
 * @property {string} [preview]
 * @property {Value[]} [fields]
 * @property {boolean} [temporary]
 * @property {boolean} [out_of_scope]
 */

/**
 * @typedef {object} Frame
 * @property {string} method
 * @property {boolean} [own]
 * @property {number} [line]
 * @property {number} il_offset
 * @property {number} frame_pointer
 * @property {number} start
 * @property {number} end
 * @property {Value[]} arguments
 * @property {Value[]} [locals]
 * @property {Value} return_address
 * @property {Value} saved_frame
 */

/**
 * @typedef {object} Thread
 * @property {number} id
 * @property {boolean} [running]
 * @property {string} [waits_for]
 * @property {number} [frames_left_out]
 * @property {Record<string, Frame>} frames by frame pointer
 */

/**
 * @typedef {object} HeapObject
 * @property {number} address
 * @property {number} start
 * @property {number} size
 * @property {string} type
 * @property {number} type_object
 * @property {"object" | "box" | "array" | "string" | "damaged"} kind
 * @property {number} generation
 * @property {boolean} [own]
 * @property {boolean} [large]
 * @property {boolean} [pinned]
 * @property {boolean} [lost] none of the program's variables leads to it
 * @property {boolean} [direct] a line of the program made it, or a variable once named it
 * @property {boolean} [fresh] the step made it
 * @property {string} [preview] a string as a literal
 * @property {Value} header
 * @property {Value} type_pointer
 * @property {Value} [length]
 * @property {string} [text]
 * @property {string} [characters] the first bytes of a string's text
 * @property {Value[]} [fields]
 * @property {number} [left_out]
 */

/**
 * @typedef {object} Slot
 * @property {number} address
 * @property {number} value
 * @property {string} method
 * @property {string} declared_by
 * @property {boolean} [virtual]
 * @property {boolean} [inherited]
 * @property {boolean} [overrides]
 * @property {boolean} [compiled]
 */

/**
 * @typedef {object} TypeObject
 * @property {number} address
 * @property {number} size
 * @property {string} name
 * @property {string} kind
 * @property {boolean} [own]
 * @property {number} [base]
 * @property {string[]} bases
 * @property {Slot[]} slots
 * @property {number} [slots_left_out]
 * @property {Value[]} [statics]
 */

/**
 * @typedef {object} Page
 * @property {string} state
 * @property {number} tlb_set
 * @property {boolean} [in_tlb]
 * @property {{level: string, address: number, value: number, flags: string[]}[]} [walk]
 * @property {number} [frame]
 */

/**
 * @typedef {object} Region
 * @property {string} name
 * @property {number} start
 * @property {number} end
 * @property {string} from
 * @property {number} in_chips
 * @property {number} in_swap
 * @property {number} on_demand
 * @property {string} pages runs of committed pages, such as "3c12o1s"
 */

/**
 * Memory as a step leaves it. An object keeps its key when it moves.
 * @typedef {object} State
 * @property {Record<string, Thread>} threads
 * @property {Record<string, HeapObject>} objects
 * @property {Record<string, TypeObject>} types by address
 * @property {Record<string, Page>} pages by address
 * @property {Region[]} map
 * @property {boolean} [map_is_old]
 * @property {boolean} [more_objects] the variables lead to more than were recorded
 * @property {number} heap_bytes
 */

/**
 * @typedef {object} Step
 * @property {number} number a half less than the next one's for what was skipped
 * @property {"start" | "skip" | "line" | "resume" | "unwind"} kind
 * @property {number} [thread]
 * @property {number} [frame] its frame pointer
 * @property {number} [method] an index of the head's methods
 * @property {number} [il_offset]
 * @property {string} [file]
 * @property {number} [line]
 * @property {number} [column] this and the ends are 0 where the symbols do not say
 * @property {number} [end_line]
 * @property {number} [end_column]
 * @property {number} from_cycle
 * @property {number} to_cycle
 * @property {number} transfers
 * @property {number} tlb_misses
 * @property {number} faults
 * @property {number} objects
 * @property {number} own_objects those that the line itself made, and not the library
 * @property {number} own_boxes
 * @property {number} collections
 * @property {number} [generation] the oldest that was collected
 * @property {string[]} [freed] keys of objects
 * @property {number} [thrown] the address of the exception that ends it
 * @property {string} [output]
 * @property {unknown} changes a patch to the state
 */

/**
 * The bus during one phase of a transfer. `high`, `unknown` and `floating` are masks of D.
 * @typedef {object} Phase
 * @property {number} cycles
 * @property {boolean} rd
 * @property {boolean} wr
 * @property {number} high
 * @property {number} unknown
 * @property {number} floating
 */

/**
 * @typedef {object} Transfer
 * @property {number} cycle
 * @property {boolean} write
 * @property {number | undefined} vaddr
 * @property {number} paddr
 * @property {number} size
 * @property {number} data
 * @property {string} origin
 * @property {string} cause
 * @property {string} method
 * @property {"" | "hit" | "miss" | "fault"} lookup
 * @property {number} rank
 * @property {number} a
 * @property {number} selected a bit for each lane
 * @property {Phase[]} phases
 * @property {Record<string, number>} skipped transfers just before it that were only counted
 */

/**
 * @typedef {object} Instruction
 * @property {number} offset
 * @property {string} opcode
 * @property {string} [operand]
 * @property {boolean} [starts_step]
 * @property {string} [variable]
 */

/**
 * @typedef {object} Head
 * @property {string} title
 * @property {{lanes: number, clock_hz: number}} machine
 * @property {Record<string, string>} sources
 * @property {{method: string, instructions: Instruction[]}[]} methods
 * @property {string[]} callers the methods that transfers name
 * @property {string[]} origins
 * @property {string[]} causes
 * @property {string} omissions
 * @property {string} [ending] how the run ended, if the last step is its end
 */

/**
 * What the reader has chosen. It outlasts a step, except for the transfer and its parts.
 * @typedef {object} Choice
 * @property {number} index
 * @property {string} tab
 * @property {boolean} tucked
 * @property {Map<string, boolean>} opened
 * @property {{holder: string, row: string}} [value]
 * @property {number} [transfer]
 * @property {number} [lane]
 * @property {number} [phase]
 */

/**
 * All that a pane needs to draw itself.
 * @typedef {object} View
 * @property {import("page/recording.js").Recording} recording
 * @property {Step} step
 * @property {State} state
 * @property {import("page/holders.js").Holders} now
 * @property {import("page/holders.js").Holders} before
 * @property {Transfer[]} transfers
 * @property {Record<string, number>} skipped transfers after the last that was recorded
 * @property {Choice} choice
 * @property {(change: Partial<Choice>) => void} choose
 */

export {};
