// An assembly that another carries as a resource, and loads from its bytes.
public static class Plugin {
    public static string Run(int frames) => "plugin " + (frames + 1);
}
