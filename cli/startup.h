/* cli/startup.h: readies the process for a host that is short of something. */
#pragma once

/* After this, a file over its size limit is an error like a full disk, and running out of memory
 * ends with a message and STATUS_CANNOT. */
void startup(void);
