/* What a typed folder name means, for the server and its clients alike: document.x's FolderName. */
#pragma once

#include "common/library/folder-tree.h"

/* STATUS_NOT_FOUND where it names no folder, and STATUS_INVALID where it may mean several. */
bool folder_name_find(const FolderTree *tree, const char *name, Id *folder, GError **error);

/* Fills a zeroed *path with that folder's, or else with the path of the one to create. */
bool folder_name_path(const FolderTree *tree, const char *name, FolderPath *path, GError **error);

/* That folder, created where it is missing; 0 for "/" and "". */
bool folder_name_ensure(RpcClient *documents, const FolderTree *tree, const char *name, Id *folder,
                        GError **error);
