// Stands in for a file manager: a window from which the URIs in its arguments can be dragged.
#include <gtk/gtk.h>

static void give_uris(GtkWidget *widget, GdkDragContext *drag, GtkSelectionData *data, guint info,
                      guint time, gpointer uris) {
  gtk_selection_data_set_uris(data, uris);
}

int main(int argc, char **argv) {
  gtk_init(&argc, &argv);
  GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL);
  GtkWidget *files = gtk_button_new_with_label("Files");
  gtk_drag_source_set(files, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
  gtk_drag_source_add_uri_targets(files);
  g_signal_connect(files, "drag-data-get", G_CALLBACK(give_uris), argv + 1);
  gtk_container_add(GTK_CONTAINER(window), files);
  gtk_window_set_default_size(GTK_WINDOW(window), 100, 100);
  gtk_window_move(GTK_WINDOW(window), 0, 0);
  gtk_widget_show_all(window);
  gtk_main();
}
