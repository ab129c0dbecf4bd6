/*
 * A space's folders, by id and by path. In a written path, "A/B", a slash or a backslash
 * that belongs to a name has a backslash before it.
 */
#pragma once

#include "common/rpc/client.h"
#include "proto/document-owned.h"

typedef struct FolderTree FolderTree;

/* Takes what *clusters holds, and leaves it zeroed. */
FolderTree *folder_tree_new(ClusterTree *clusters);
FolderTree *folder_tree_fetch(RpcClient *documents, GError **error);
void folder_tree_free(FolderTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FolderTree, folder_tree_free)

/* A tree has its folders' descriptions only after this. */
bool folder_tree_fetch_descriptions(FolderTree *tree, RpcClient *documents, GError **error);
/* "" where it has none. */
const char *folder_tree_about(const FolderTree *tree, Id id);

/* Empty words take the description away. */
bool folder_describe(RpcClient *documents, Id folder, const char *words, GError **error);
/* For a folder that the user takes to be new: it replaces no description. `words` may be NULL. */
bool folder_describe_first(RpcClient *documents, Id folder, const char *words, GError **error);
/* Fails where the words are too many for a description. NULL passes. */
bool description_check(const char *words, GError **error);

/* Each after its parent. */
const ClusterTree *folder_tree_clusters(const FolderTree *tree);

/* The tree owns these. Each is NULL for an id that it does not hold. */
const Cluster *folder_tree_get(const FolderTree *tree, Id id);
const FolderPath *folder_tree_path(const FolderTree *tree, Id id);

/* The written path; "" for an id that it does not hold. */
char *folder_tree_text(const FolderTree *tree, Id id);

/* 0 if there is none. The slash in an existing name needs no backslash here. */
Id folder_tree_find(const FolderTree *tree, const char *text);

/* A copy of a node's placements in the order of their paths, which unlike that of their ids is
 * the same after an export and an import. Those that the tree does not hold are left out. */
GArray *folder_tree_placements(const FolderTree *tree, const Node *node);

/* Fills a zeroed *path with the folder that `text` means, whether it exists or not. */
void folder_tree_resolve(const FolderTree *tree, const char *text, FolderPath *path);

/* Whether `folder` is `ancestor` or lies below it. All lie below 0. */
bool folder_is_within(const FolderTree *tree, Id folder, Id ancestor);

/* The folder at a written path, created where it is missing; 0 for an empty path. */
bool folder_ensure(RpcClient *documents, const FolderTree *tree, const char *text, Id *folder,
                   GError **error);

/* Fills a zeroed *path. Space around names and empty names are dropped. */
void folder_path_parse(const char *text, FolderPath *path);
char *folder_path_text(const FolderPath *path);
/* Fails if it is too deep. */
bool folder_path_check(const FolderPath *path, GError **error);
