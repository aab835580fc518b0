<script lang="ts"></script>

<span aria-hidden="true"></span>

<style>
  span {
    display: inline-block;
    flex: none;
    width: 1rem;
    height: 1rem;
    border: 2px solid var(--border-strong);
    border-top-color: var(--accent);
    border-radius: 50%;
    animation: turn 0.8s linear var(--patience) infinite;
  }

  @keyframes turn {
    to {
      rotate: 1turn;
    }
  }
</style>
